#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;
static jobject module;
static jmethodID subject;

static void JNICALL on_exit_of(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jboolean throws,
                               jvalue value) {
  if (method == subject) {
    subject = NULL;
    printf("PopFrame returned %d\n", (*jvmti)->PopFrame(jvmti, thread));
    printf("AddModuleReads returned %d\n", (*jvmti)->AddModuleReads(jvmti, module, module));
    fflush(stdout);
  }
}

JNIEXPORT void JNICALL Java_Main_arm(JNIEnv *jni, jclass type, jobject given) {
  module = (*jni)->NewGlobalRef(jni, given);
  subject = (*jni)->GetStaticMethodID(jni, type, "count", "()V");
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_METHOD_EXIT, NULL);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_pop_frame = 1, .can_generate_method_exit_events = 1};
  jvmtiEventCallbacks callbacks = {.MethodExit = on_exit_of};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
