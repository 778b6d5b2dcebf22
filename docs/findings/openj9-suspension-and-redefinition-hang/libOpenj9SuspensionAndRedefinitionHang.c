#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_suspend(JNIEnv *jni, jclass type, jthread thread) {
  return (*jvmti)->SuspendThread(jvmti, thread);
}

JNIEXPORT jint JNICALL Java_Main_resume(JNIEnv *jni, jclass type, jthread thread) {
  return (*jvmti)->ResumeThread(jvmti, thread);
}

JNIEXPORT jint JNICALL Java_Main_retransform(JNIEnv *jni, jclass type, jclass subject) {
  return (*jvmti)->RetransformClasses(jvmti, 1, &subject);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_suspend = 1, .can_retransform_classes = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
