#include <jvmti.h>

static jvmtiEnv *jvmti;

static jint JNICALL on_array(jlong class_tag, jlong size, jlong *tag, jint length, jvmtiPrimitiveType element_type,
                             const void *elements, void *reports) {
  ++*(jint *)reports;
  return 0;
}

JNIEXPORT jint JNICALL Java_Main_reportsOf(JNIEnv *jni, jclass type, jlongArray array) {
  jint reports = 0;
  jvmtiHeapCallbacks callbacks = {.array_primitive_value_callback = on_array};
  (*jvmti)->SetTag(jvmti, array, 1);
  (*jvmti)->IterateThroughHeap(jvmti, JVMTI_HEAP_FILTER_UNTAGGED, NULL, &callbacks, &reports);
  (*jvmti)->SetTag(jvmti, array, 0);
  return reports;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
