package dev.loam.operator.run;

import dev.loam.api.StackSpec;
import dev.loam.kube.Documents;
import dev.loam.kube.HeldPlan;
import dev.loam.kube.state.SideDocuments;

/** Keeps ready what a destroy will need when the source is pruned and nothing new can be made in the namespace. */
record DestroyKit(RunContext context, StateSession session) {
    void keep(Materials materials) {
        Memory memory = session.memory();
        SideDocuments documents = session.store().documents();
        if (context.stack.isMarkedForDeletion()) {
            return;
        }
        if (context.stack.getSpec().deletionPolicy() != StackSpec.DeletionPolicy.DESTROY) {
            discard();
            return;
        }
        String digest = memory.digest()
                .add(context.stack.getMetadata().getUid())
                .add(Documents.write(materials.spec()))
                .add(Documents.write(materials.objects()))
                .add(materials.source().digest())
                .add(Documents.write(materials.source().tokens()))
                .finish();
        if (!digest.equals(memory.lastInputs)) {
            if (memory.lastInputs.isEmpty()) {
                documents.reserve(HeldPlan.DOCUMENT);
            }
            documents.write(LastInputs.DOCUMENT, Documents.write(LastInputs.of(materials)));
            memory.lastInputs = digest;
        }
    }

    private void discard() {
        if (!session.memory().lastInputs.isEmpty()) {
            session.store().documents().delete(LastInputs.DOCUMENT);
            session.memory().lastInputs = "";
        }
    }
}
