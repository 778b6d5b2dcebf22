#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;
static jmethodID inside, locked;
static int is_popped;

/* Pops locked() at its first step after inside() has been entered. */
static void JNICALL on_step(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location) {
  if (method == inside) {
    inside = NULL;
  } else if (method == locked && inside == NULL && !is_popped) {
    is_popped = 1;
    printf("PopFrame returned %d\n", (*jvmti)->PopFrame(jvmti, thread));
    fflush(stdout);
  }
}

JNIEXPORT void JNICALL Java_Main_arm(JNIEnv *jni, jclass type) {
  inside = (*jni)->GetStaticMethodID(jni, type, "inside", "()V");
  locked = (*jni)->GetStaticMethodID(jni, type, "locked", "()V");
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, NULL);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_pop_frame = 1, .can_generate_single_step_events = 1};
  jvmtiEventCallbacks callbacks = {.SingleStep = on_step};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
