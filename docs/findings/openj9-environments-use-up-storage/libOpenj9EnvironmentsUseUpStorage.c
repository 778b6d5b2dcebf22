#include <jvmti.h>

static JavaVM *java;

JNIEXPORT jint JNICALL Java_Main_storeInNewEnvironment(JNIEnv *jni, jclass type) {
  jvmtiEnv *jvmti;
  (*java)->GetEnv(java, (void **)&jvmti, JVMTI_VERSION);
  jvmtiError error = (*jvmti)->SetThreadLocalStorage(jvmti, NULL, "data");
  (*jvmti)->SetThreadLocalStorage(jvmti, NULL, NULL);
  (*jvmti)->DisposeEnvironment(jvmti);
  return error;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  java = vm;
  return JNI_OK;
}
