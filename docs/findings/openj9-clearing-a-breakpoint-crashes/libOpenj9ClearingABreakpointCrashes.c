#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT void JNICALL Java_Main_setAndClear(JNIEnv *jni, jclass type, jclass subject) {
  jmethodID method = (*jni)->GetStaticMethodID(jni, subject, "method", "()V");
  (*jvmti)->SetBreakpoint(jvmti, method, 0);
  (*jvmti)->ClearBreakpoint(jvmti, method, 0);
}

JNIEXPORT jint JNICALL Java_Main_retransform(JNIEnv *jni, jclass type, jclass subject) {
  return (*jvmti)->RetransformClasses(jvmti, 1, &subject);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_generate_breakpoint_events = 1, .can_retransform_classes = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
