#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jint JNICALL Java_Main_addIfOffered(JNIEnv *jni, jclass type) {
  JavaVM *vm;
  jvmtiEnv *second;
  jvmtiCapabilities offered, wanted = {0};
  (*jni)->GetJavaVM(jni, &vm);
  (*vm)->GetEnv(vm, (void **)&second, JVMTI_VERSION);
  (*second)->GetPotentialCapabilities(second, &offered);
  wanted.can_generate_sampled_object_alloc_events = offered.can_generate_sampled_object_alloc_events;
  return (*second)->AddCapabilities(second, &wanted);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_generate_sampled_object_alloc_events = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
