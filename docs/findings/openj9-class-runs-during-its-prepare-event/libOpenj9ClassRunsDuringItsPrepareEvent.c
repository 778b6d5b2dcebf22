#include <jvmti.h>
#include <string.h>

static jvmtiEnv *jvmti;
static jclass host;

static void JNICALL on_prepare(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass type) {
  char *signature;
  (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL);
  if (strstr(signature, "$Contested;")) {
    (*jni)->CallStaticVoidMethod(jni, host, (*jni)->GetStaticMethodID(jni, host, "onPrepare", "()V"));
  }
}

JNIEXPORT void JNICALL Java_Main_arm(JNIEnv *jni, jclass type) {
  host = (*jni)->NewGlobalRef(jni, type);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiEventCallbacks callbacks = {.ClassPrepare = on_prepare};
  return (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
}
