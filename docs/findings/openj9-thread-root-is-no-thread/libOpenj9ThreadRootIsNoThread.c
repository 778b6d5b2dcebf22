#include <jvmti.h>

static jvmtiEnv *jvmti;
static jint count;

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  count += kind == JVMTI_HEAP_REFERENCE_THREAD && class_tag == 1;
  return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT jint JNICALL Java_Main_countThreadRoots(JNIEnv *jni, jclass type, jclass of_class) {
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->SetTag(jvmti, of_class, 1);
  (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, NULL);
  return count;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
