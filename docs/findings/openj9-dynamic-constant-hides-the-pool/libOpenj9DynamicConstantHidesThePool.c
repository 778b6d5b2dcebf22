#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_getConstantPool(JNIEnv *jni, jclass type, jclass subject) {
  jint count, size;
  unsigned char *bytes;
  return (*jvmti)->GetConstantPool(jvmti, subject, &count, &size, &bytes);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_get_constant_pool = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
