#include <jvmti.h>

static jvmtiEnv *jvmti;
static jint reports;

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  reports += *tag == 1;
  return 0; /* Without JVMTI_VISIT_OBJECTS. */
}

JNIEXPORT jint JNICALL Java_Main_reportsOf(JNIEnv *jni, jclass type, jobject start, jobject leaf) {
  (*jvmti)->SetTag(jvmti, leaf, 1);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->FollowReferences(jvmti, 0, NULL, start, &callbacks, NULL);
  return reports;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
