#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jobject JNICALL Java_Main_contendedBy(JNIEnv *jni, jclass type, jthread thread) {
  jobject monitor = NULL;
  (*jvmti)->GetCurrentContendedMonitor(jvmti, thread, &monitor);
  return monitor;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_get_current_contended_monitor = 1, .can_support_virtual_threads = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
