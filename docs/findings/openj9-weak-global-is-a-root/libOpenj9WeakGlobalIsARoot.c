#include <jvmti.h>

static jvmtiEnv *jvmti;
static jint roots;

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  roots += *tag == 1 && kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
  return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT jint JNICALL Java_Main_globalRootsOf(JNIEnv *jni, jclass type, jobject subject) {
  (*jvmti)->SetTag(jvmti, subject, 1);
  (*jni)->NewWeakGlobalRef(jni, subject);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, NULL);
  return roots;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
