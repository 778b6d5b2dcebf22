#include <jvmti.h>

static _Thread_local int is_due;

static void JNICALL on_catch(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                             jobject exception) {
  if (is_due) {
    is_due = 0;
    (*jvmti)->PopFrame(jvmti, thread);
  }
}

JNIEXPORT void JNICALL Java_Main_popAtNextCatch(JNIEnv *jni, jclass type) {
  is_due = 1;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  jvmtiEnv *jvmti;
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_pop_frame = 1, .can_generate_exception_events = 1};
  (*jvmti)->AddCapabilities(jvmti, &wanted);
  jvmtiEventCallbacks callbacks = {.ExceptionCatch = on_catch};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_EXCEPTION_CATCH, NULL);
}
