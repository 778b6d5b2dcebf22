#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;

JNIEXPORT jboolean JNICALL Java_Main_isReadAtItsDepth(JNIEnv *jni, jclass type, jthread thread) {
  jmethodID hold = (*jni)->GetStaticMethodID(jni, type, "hold", "(I)V");
  jvmtiFrameInfo frames[16];
  jint count = 0;
  jboolean is_read = JNI_FALSE;
  (*jvmti)->SuspendThread(jvmti, thread);
  (*jvmti)->GetStackTrace(jvmti, thread, 0, 16, frames, &count);
  for (jint depth = 0; depth < count; depth++) {
    char *name;
    jint value = 0;
    (*jvmti)->GetMethodName(jvmti, frames[depth].method, &name, NULL, NULL);
    jvmtiError error = (*jvmti)->GetLocalInt(jvmti, thread, depth, 0, &value);
    printf("depth %d, %s: error %d, value %d\n", depth, name, error, value);
    is_read |= frames[depth].method == hold && value == 4711;
  }
  fflush(stdout);
  (*jvmti)->ResumeThread(jvmti, thread);
  return is_read;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_suspend = 1, .can_access_local_variables = 1, .can_support_virtual_threads = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
