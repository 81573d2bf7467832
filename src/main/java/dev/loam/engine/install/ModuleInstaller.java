package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.files.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps a run's modules under {@code .terraform/modules}. A module that is pinned and untouched costs one look at each file. */
record ModuleInstaller(Fetching fetching, Once<ModuleResolver> resolver, Folder folder) {
    static final String DIRECTORY = ".terraform/modules";

    /** @param directory the module's own, relative to the working directory */
    record Installed(String directory, Optional<ModulePin> pin) {}

    Installed install(String key, String source, Optional<String> constraint, Optional<ModulePin> pinned)
            throws IOException {
        TofuInit tofu = new TofuInit(folder.workingDirectory());
        if (!fetching.settings().confined()) {
            Optional<String> installed = tofu.module(key, ModuleAddress.parse(source), constraint);
            if (installed.isPresent()) {
                return new Installed(installed.get(), Optional.empty());
            }
        }
        String relative = DIRECTORY + "/" + key;
        Path target = parentDirectory().resolve(key);
        String record = "laid-" + Sha256.ofParts(target.toString());
        LaidTree laid =
                fetching.cache().read(record).flatMap(LaidTree::fromBytes).orElse(LaidTree.NOTHING);
        Optional<ModulePin> kept = pinned.filter(pin -> pin.fits(source, constraint) && laid.isOf(pin.digest()));
        if (kept.isPresent() && laid.isIntact(target)) {
            return new Installed(TreePath.join(relative, kept.get().directory()), kept);
        }
        ModuleAddress address = ModuleAddress.parse(source);
        if (address.location() instanceof ModuleAddress.Local(String path)
                && !fetching.settings().confined()) {
            tofu.forgetModule(key);
            Disk.delete(target);
            Files.createSymbolicLink(target, folder.workingDirectory().resolve(path));
            return new Installed(TreePath.join(relative, address.subdirectory()), Optional.empty());
        }
        ModulePackage fetched = resolver.get().resolve(source, constraint, pinned);
        if (!fetching.settings().confined()) {
            tofu.forgetModule(key);
        }
        // In a local folder it may be tofu that changed the files, and left others among them.
        if (!laid.isOf(fetched.tree().digest()) || (!fetching.settings().confined() && !laid.isIntact(target))) {
            // Emptied first: after a crash halfway, nothing may claim to know what is there.
            fetching.cache().write(record, LaidTree.NOTHING.toBytes());
            Disk.delete(target);
            fetching.cache()
                    .write(
                            record,
                            LaidTree.NOTHING.replace(target, fetched.tree()).toBytes());
        } else if (!laid.isIntact(target)) {
            fetching.cache().write(record, laid.replace(target, fetched.tree()).toBytes());
        }
        return new Installed(TreePath.join(relative, fetched.directory()), ModulePin.parse(fetched.pin()));
    }

    private Path parentDirectory() throws IOException {
        Path working = folder.workingDirectory();
        if (folder.root().isEmpty()) {
            return Files.createDirectories(working.resolve(DIRECTORY));
        }
        Path root = folder.root().get();
        return fetching.cache()
                .alone(
                        root.toString(),
                        fetching.cancellation(),
                        () -> LaidTree.makeDirectory(
                                root, TreePath.join(root.relativize(working).toString(), DIRECTORY)));
    }
}
