#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;

JNIEXPORT void JNICALL Java_Main_setInCaller(JNIEnv *jni, jclass type, jint value) {
  printf("SetLocalInt returned %d\n", (*jvmti)->SetLocalInt(jvmti, NULL, 1, 0, value));
  fflush(stdout);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_access_local_variables = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
