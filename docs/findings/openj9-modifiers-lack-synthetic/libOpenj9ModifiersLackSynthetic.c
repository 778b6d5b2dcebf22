#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_ofField(JNIEnv *jni, jclass type, jclass owner, jobject field) {
  jint flags = -1;
  (*jvmti)->GetFieldModifiers(jvmti, owner, (*jni)->FromReflectedField(jni, field), &flags);
  return flags;
}

JNIEXPORT jint JNICALL Java_Main_ofMethod(JNIEnv *jni, jclass type, jobject method) {
  jint flags = -1;
  (*jvmti)->GetMethodModifiers(jvmti, (*jni)->FromReflectedMethod(jni, method), &flags);
  return flags;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  return JNI_OK;
}
