#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jstring JNICALL Java_Main_nameOf(JNIEnv *jni, jclass type, jthread thread) {
  jvmtiThreadInfo info;
  (*jvmti)->GetThreadInfo(jvmti, thread, &info);
  return (*jni)->NewStringUTF(jni, info.name);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
