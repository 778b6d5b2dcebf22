#include <jvmti.h>
#include <string.h>

enum { FRAMES = 64, LONGEST_NAME = 30 };

static jvmtiEnv *jvmti;

JNIEXPORT jstring JNICALL Java_Main_methods(JNIEnv *jni, jclass type, jthread thread) {
  jvmtiFrameInfo frames[FRAMES];
  jint count = 0;
  (*jvmti)->SuspendAllVirtualThreads(jvmti, 0, NULL);
  (*jvmti)->GetStackTrace(jvmti, thread, 0, FRAMES, frames, &count);
  (*jvmti)->ResumeAllVirtualThreads(jvmti, 0, NULL);
  char text[FRAMES * (LONGEST_NAME + 1) + 1] = "";
  for (int depth = 0; depth < count; depth++) {
    char *name;
    (*jvmti)->GetMethodName(jvmti, frames[depth].method, &name, NULL, NULL);
    strcat(strncat(text, name, LONGEST_NAME), " ");
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
  }
  return (*jni)->NewStringUTF(jni, text);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_suspend = 1, .can_support_virtual_threads = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
