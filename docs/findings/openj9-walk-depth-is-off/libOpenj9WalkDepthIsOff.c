#include <jvmti.h>

static jvmtiEnv *jvmti;
static jmethodID outer;

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  if (*tag == 1 && kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.method == outer) {
    *(jint *)data = info->stack_local.depth;
  }
  return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT void JNICALL Java_Main_callBack(JNIEnv *jni, jclass type) {
  outer = (*jni)->GetStaticMethodID(jni, type, "outer", "(Ljava/lang/Object;)V");
  (*jni)->CallStaticVoidMethod(jni, type, (*jni)->GetStaticMethodID(jni, type, "inner", "()V"));
}

JNIEXPORT jint JNICALL Java_Main_depthOfLocal(JNIEnv *jni, jclass type, jobject held) {
  jint depth = -1;
  (*jvmti)->SetTag(jvmti, held, 1);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, &depth);
  return depth;
}

JNIEXPORT jint JNICALL Java_Main_depthOfFrame(JNIEnv *jni, jclass type) {
  jvmtiFrameInfo frames[8];
  jint depth = 0;
  (*jvmti)->GetStackTrace(jvmti, NULL, 0, 8, frames, &depth);
  while (--depth >= 0 && frames[depth].method != outer) {
  }
  return depth;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
