#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_stateOf(JNIEnv *jni, jclass type, jthread thread) {
  jint state = -1;
  (*jvmti)->GetThreadState(jvmti, thread, &state);
  return state;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
