#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;
static int signers, literal_index, superclasses;

enum { SUBJECT = 1, LITERAL, SUPERCLASS };

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                                 void *data) {
  if (referrer_tag != NULL && *referrer_tag == SUBJECT) {
    signers += kind == JVMTI_HEAP_REFERENCE_SIGNERS;
    if (kind == JVMTI_HEAP_REFERENCE_CONSTANT_POOL && *tag == LITERAL) {
      literal_index = info->constant_pool.index;
    }
  }
  return JVMTI_VISIT_OBJECTS;
}

static jvmtiIterationControl JNICALL on_old_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size,
                                                      jlong *tag, jlong referrer_tag, jint index, void *data) {
  superclasses += referrer_tag == SUBJECT && *tag == SUPERCLASS && kind != JVMTI_REFERENCE_CONSTANT_POOL;
  return JVMTI_ITERATION_IGNORE;
}

JNIEXPORT jint JNICALL Java_Main_faultsIn(JNIEnv *jni, jclass type, jclass subject, jobject literal) {
  (*jvmti)->SetTag(jvmti, subject, SUBJECT);
  (*jvmti)->SetTag(jvmti, literal, LITERAL);
  (*jvmti)->SetTag(jvmti, (*jni)->GetSuperclass(jni, subject), SUPERCLASS);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  (*jvmti)->FollowReferences(jvmti, 0, NULL, subject, &callbacks, NULL);
  (*jvmti)->IterateOverObjectsReachableFromObject(jvmti, subject, on_old_reference, NULL);
  jint size;
  unsigned char *ldc;
  (*jvmti)->GetBytecodes(jvmti, (*jni)->GetStaticMethodID(jni, subject, "literal", "()Ljava/lang/Object;"), &size,
                         &ldc);
  printf("references to signers: %d, to the superclass: %d\n", signers, superclasses);
  printf("index of the literal in the walk: %d, in the code: %d\n", literal_index, ldc[1]);
  fflush(stdout);
  return (signers == 0) + (superclasses == 0) + (literal_index != ldc[1]);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_tag_objects = 1, .can_get_bytecodes = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
