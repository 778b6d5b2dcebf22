#include <jvmti.h>

static jint JNICALL registered(JNIEnv *jni, jclass type) {
  return 2;
}

JNIEXPORT jint JNICALL Java_Main_value(JNIEnv *jni, jclass type) {
  return 1;
}

JNIEXPORT void JNICALL Java_Main_register(JNIEnv *jni, jclass type) {
  JNINativeMethod method = {"value", "()I", (void *)registered};
  (*jni)->RegisterNatives(jni, type, &method, 1);
}

JNIEXPORT void JNICALL Java_Main_unregister(JNIEnv *jni, jclass type) {
  (*jni)->UnregisterNatives(jni, type);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return JNI_OK;
}
