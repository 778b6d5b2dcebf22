#include <jvmti.h>

enum { ROOM = 64 };

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_framesWritten(JNIEnv *jni, jclass type, jthread thread) {
  jvmtiFrameInfo frames[ROOM] = {{0}};
  jint count, written = 0;
  (*jvmti)->GetStackTrace(jvmti, thread, 0, 1, frames, &count);
  while (written < ROOM && frames[written].method != NULL) {
    written++;
  }
  return written;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_support_virtual_threads = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
