#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_suspendAndRead(JNIEnv *jni, jclass type, jthread thread) {
  jint value;
  (*jvmti)->SuspendThread(jvmti, thread);
  return (*jvmti)->GetLocalInt(jvmti, thread, 0, 0, &value);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_suspend = 1, .can_access_local_variables = 1, .can_support_virtual_threads = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
