#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT void JNICALL Java_Main_throwAndRetransform(JNIEnv *jni, jclass type, jthrowable exception, jclass subject) {
  (*jni)->Throw(jni, exception);
  (*jvmti)->RetransformClasses(jvmti, 1, &subject);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_retransform_classes = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
