#include <jvmti.h>

static jvmtiEnv *jvmti;
static jvmtiPhase phase;

static void JNICALL on_start(jvmtiEnv *env, JNIEnv *jni) {
  (*env)->GetPhase(env, &phase);
}

JNIEXPORT jint JNICALL Java_Main_phaseAtStart(JNIEnv *jni, jclass type) {
  return phase;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_generate_early_vmstart = 1};
  (*jvmti)->AddCapabilities(jvmti, &wanted);
  jvmtiEventCallbacks callbacks = {.VMStart = on_start};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_START, NULL);
}
