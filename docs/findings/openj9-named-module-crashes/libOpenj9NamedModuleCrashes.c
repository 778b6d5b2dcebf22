#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jobject JNICALL Java_Main_find(JNIEnv *jni, jclass type, jobject loader) {
  jobject module = NULL;
  (*jvmti)->GetNamedModule(jvmti, loader, "some/name", &module);
  return module;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
