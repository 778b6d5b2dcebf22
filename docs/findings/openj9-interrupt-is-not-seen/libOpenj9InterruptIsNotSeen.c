#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_interrupt(JNIEnv *jni, jclass type, jthread thread) {
  return (*jvmti)->InterruptThread(jvmti, thread);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_signal_thread = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
