#include <jvmti.h>

static jvmtiEnv *jvmti;
static jboolean were_equal;

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  if (kind == JVMTI_HEAP_REFERENCE_FIELD && *tag == 1 && *referrer_tag == 1) {
    were_equal = tag == referrer_tag;
  }
  return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT jboolean JNICALL Java_Main_arePointersEqual(JNIEnv *jni, jclass type, jobject object) {
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->SetTag(jvmti, object, 1);
  (*jvmti)->FollowReferences(jvmti, 0, NULL, object, &callbacks, NULL);
  return were_equal;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
