#include <jvmti.h>

static jvmtiEnv *jvmti;
static jmethodID subject;
static jint nulls;

static void JNICALL on_exception(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                                 jobject exception, jmethodID catcher, jlocation handler) {
  jobject value;
  if (method == subject && (*jvmti)->GetLocalObject(jvmti, thread, 0, 0, &value) == JVMTI_ERROR_NONE) {
    nulls += value == NULL;
  }
}

JNIEXPORT void JNICALL Java_Main_arm(JNIEnv *jni, jclass type) {
  subject = (*jni)->GetStaticMethodID(jni, type, "fail", "(Ljava/lang/Object;)V");
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_EXCEPTION, NULL);
}

JNIEXPORT jint JNICALL Java_Main_nulls(JNIEnv *jni, jclass type) {
  return nulls;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_access_local_variables = 1, .can_generate_exception_events = 1};
  jvmtiEventCallbacks callbacks = {.Exception = on_exception};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
