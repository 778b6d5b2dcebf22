#include <jvmti.h>
#include <unistd.h>

static jvmtiEnv *jvmti;

static void JNICALL stay(jvmtiEnv *env, JNIEnv *jni, void *argument) {
  for (;;) {
    pause();
  }
}

JNIEXPORT jint JNICALL Java_Main_runAsAgent(JNIEnv *jni, jclass type, jthread thread) {
  return (*jvmti)->RunAgentThread(jvmti, thread, stay, NULL, JVMTI_THREAD_NORM_PRIORITY);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
