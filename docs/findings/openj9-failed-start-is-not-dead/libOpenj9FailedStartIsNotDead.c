#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  if (options != NULL && strcmp(options, "fail") == 0) {
    return JNI_ERR;
  }
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) {
  jvmtiPhase phase;
  if ((*jvmti)->GetPhase(jvmti, &phase) == JVMTI_ERROR_NONE && phase != JVMTI_PHASE_DEAD) {
    fprintf(stderr, "Agent_OnUnload runs in the phase %d, which is not the dead phase\n", phase);
  }
}
