#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_byteOfCall(JNIEnv *jni, jclass type, jint index) {
  jmethodID method = (*jni)->GetStaticMethodID(jni, type, "call", "(Ljava/lang/Runnable;)V");
  jint size;
  unsigned char *code;
  return (*jvmti)->GetBytecodes(jvmti, method, &size, &code) == JVMTI_ERROR_NONE ? code[index] : -1;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_get_bytecodes = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
