#include <jvmti.h>

static jvmtiEnv *jvmti;
static jint hits;

static void JNICALL on_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location) {
  hits++;
}

JNIEXPORT jint JNICALL Java_Main_breakAtEndOfSpin(JNIEnv *jni, jclass type) {
  jmethodID spin = (*jni)->GetStaticMethodID(jni, type, "spin", "()V");
  jlocation start, end;
  (*jvmti)->GetMethodLocation(jvmti, spin, &start, &end);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
  return (*jvmti)->SetBreakpoint(jvmti, spin, end);
}

JNIEXPORT jint JNICALL Java_Main_hits(JNIEnv *jni, jclass type) {
  return hits;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_generate_breakpoint_events = 1};
  jvmtiEventCallbacks callbacks = {.Breakpoint = on_breakpoint};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
