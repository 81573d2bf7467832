package dev.loam.operator.run;

import dev.loam.api.StackSpec;
import dev.loam.kube.Documents;
import dev.loam.kube.HeldPlan;
import dev.loam.kube.source.SourceFiles;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.SideDocuments;
import dev.loam.kube.state.StateException;
import java.nio.charset.StandardCharsets;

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
        String whole = digest(materials, materials.source().files());
        if (memory.lastInputs.startsWith(whole)) {
            return;
        }
        if (memory.lastInputs.isEmpty()) {
            documents.reserve(HeldPlan.DOCUMENT);
        }
        SourceFiles files = materials
                .source()
                .files()
                .excerpt(new String(Documents.write(materials.spec()), StandardCharsets.UTF_8));
        String stored = digest(materials, files);
        // Most commits to a large repository leave this Stack's part as it was.
        if (!memory.lastInputs.endsWith(stored)) {
            documents.write(LastInputs.DOCUMENT, Documents.write(LastInputs.of(materials, files)));
        }
        memory.lastInputs = whole + " " + stored;
    }

    private String digest(Materials materials, SourceFiles files) {
        return session.memory()
                .digest()
                .add(context.stack.getMetadata().getUid())
                .add(Documents.write(materials.spec()))
                .add(Documents.write(materials.objects()))
                .add(files.digest())
                .add(Documents.write(materials.source().tokens()))
                .finish();
    }

    /** The last inputs are encrypted like the state, so the passphrases cannot be among them. */
    void keepPassphrases() {
        Memory memory = session.memory();
        Passphrases passphrases = session.passphrases();
        boolean isWanted = context.stack.getSpec().deletionPolicy() == StackSpec.DeletionPolicy.DESTROY
                && !passphrases.equals(Passphrases.NONE);
        // With the generation, since the spares are discarded when the Stack turns to another state, from which it may
        // come back.
        String digest = isWanted
                ? memory.digest()
                        .add(context.stack.getMetadata().getUid() + " " + context.stack.generation())
                        .add(passphrases.current().orElse(""))
                        .add(passphrases.previous().orElse(""))
                        .finish()
                : "";
        if (digest.equals(memory.sparePassphrases)) {
            return;
        }
        try {
            if (isWanted) {
                session.store().sparePassphrases().keep();
            } else {
                session.store().sparePassphrases().discard();
            }
            memory.sparePassphrases = digest;
        } catch (StateException failure) {
            context.journal.warning(
                    "SparePassphraseFailed",
                    "The spare passphrase is not up to date, so a destroy needs the passphrase's Secret. "
                            + failure.getMessage());
        }
    }

    private void discard() {
        if (!session.memory().lastInputs.isEmpty()) {
            session.store().documents().delete(LastInputs.DOCUMENT);
            session.memory().lastInputs = "";
        }
    }
}
