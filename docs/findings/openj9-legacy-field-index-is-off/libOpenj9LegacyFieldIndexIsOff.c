#include <jvmti.h>

static jvmtiEnv *jvmti;

static jvmtiIterationControl JNICALL on_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size,
                                                  jlong *tag, jlong referrer_tag, jint index, void *result) {
  if (*tag == 1 && kind == JVMTI_REFERENCE_FIELD) {
    *(jint *)result = index;
  }
  return JVMTI_ITERATION_IGNORE;
}

JNIEXPORT jint JNICALL Java_Main_indexOf(JNIEnv *jni, jclass type, jobject holder, jobject value) {
  jint index = -1;
  (*jvmti)->SetTag(jvmti, value, 1);
  (*jvmti)->IterateOverObjectsReachableFromObject(jvmti, holder, on_reference, &index);
  (*jvmti)->SetTag(jvmti, value, 0);
  return index;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
