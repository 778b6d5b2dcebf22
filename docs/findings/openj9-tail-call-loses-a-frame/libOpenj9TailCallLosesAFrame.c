#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_frameCount(JNIEnv *jni, jclass type) {
  jint count = -1;
  (*jvmti)->GetFrameCount(jvmti, NULL, &count);
  return count;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
