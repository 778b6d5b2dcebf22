/* Does nothing, or what its option says: "listens", "hooks", "hooks-later" or "withholds". */
#include <jvmti.h>
#include <string.h>

static void enable(jvmtiEnv *jvmti, jvmtiEvent event) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}

/* Waits for a class that `java -version` does not load, and then takes a new environment. */
static void JNICALL prepared(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type) {
    char *name;
    JavaVM *vm;
    jvmtiEnv *other;
    (*jvmti)->GetClassSignature(jvmti, type, &name, NULL);
    if (strncmp(name, "Lconform/", 9) == 0) {
        (*jni)->GetJavaVM(jni, &vm);
        (*vm)->GetEnv(vm, (void **)&other, JVMTI_VERSION_1_2);
        enable(other, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

static jvmtiError JNICALL offer_none(jvmtiEnv *jvmti, jvmtiCapabilities *offered) {
    memset(offered, 0, sizeof *offered);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL grant_none(jvmtiEnv *jvmti, const jvmtiCapabilities *wanted) {
    static const jvmtiCapabilities none;
    return memcmp(wanted, &none, sizeof none) ? JVMTI_ERROR_NOT_AVAILABLE : JVMTI_ERROR_NONE;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *option, void *reserved) {
    jvmtiEnv *jvmti;
    jvmtiEventCallbacks callbacks = {.ClassPrepare = prepared};
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    if (strcmp(option, "listens") == 0) {
        enable(jvmti, JVMTI_EVENT_THREAD_START);
    } else if (strcmp(option, "hooks") == 0) {
        enable(jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    } else if (strcmp(option, "hooks-later") == 0) {
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
        enable(jvmti, JVMTI_EVENT_CLASS_PREPARE);
    } else if (strcmp(option, "withholds") == 0) {
        /* All of HotSpot's environments share this table. */
        struct jvmtiInterface_1_ *table = (struct jvmtiInterface_1_ *)*jvmti;
        table->GetPotentialCapabilities = offer_none;
        table->AddCapabilities = grant_none;
    }
    return 0;
}
