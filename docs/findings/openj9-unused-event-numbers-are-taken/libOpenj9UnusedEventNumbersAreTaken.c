#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_enable(JNIEnv *jni, jclass type, jint event) {
  return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  return JNI_OK;
}
