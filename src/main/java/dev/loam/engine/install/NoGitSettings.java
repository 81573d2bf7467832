package dev.loam.engine.install;

import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/** Keeps JGit from this process's Git configuration and variables, and from running {@code git} to find them. See {@link UserGit}. */
final class NoGitSettings extends SystemReader.Delegate {
    private NoGitSettings(SystemReader standard) {
        super(standard);
    }

    static synchronized void install() {
        if (!(SystemReader.getInstance() instanceof NoGitSettings)) {
            SystemReader.setInstance(new NoGitSettings(SystemReader.getInstance()));
        }
    }

    @Override
    public @Nullable String getenv(String variable) {
        return variable.startsWith("GIT_") ? null : super.getenv(variable);
    }

    @Override
    public FileBasedConfig openUserConfig(@Nullable Config parent, FS files) {
        return empty(parent, files);
    }

    @Override
    public FileBasedConfig openSystemConfig(@Nullable Config parent, FS files) {
        return empty(parent, files);
    }

    @Override
    public FileBasedConfig openJGitConfig(@Nullable Config parent, FS files) {
        return empty(parent, files);
    }

    private static FileBasedConfig empty(@Nullable Config parent, FS files) {
        return new FileBasedConfig(parent, null, files) {
            @Override
            public void load() {}

            @Override
            public void save() {}

            @Override
            public boolean isOutdated() {
                return false;
            }
        };
    }
}
