#include <jvmti.h>

static jvmtiEnv *jvmti;
static jmethodID thrower;
static jint exits;

static void JNICALL on_exit_of(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jboolean throws,
                               jvalue value) {
  exits += method == thrower;
}

JNIEXPORT void JNICALL Java_Main_arm(JNIEnv *jni, jclass type) {
  thrower = (*jni)->GetStaticMethodID(jni, type, "thrower", "()I");
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_METHOD_EXIT, NULL);
}

JNIEXPORT jint JNICALL Java_Main_exitsOfThrower(JNIEnv *jni, jclass type) {
  return exits;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_generate_method_exit_events = 1};
  jvmtiEventCallbacks callbacks = {.MethodExit = on_exit_of};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
