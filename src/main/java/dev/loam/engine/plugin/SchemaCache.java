package dev.loam.engine.plugin;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.loam.engine.cache.Recent;
import dev.loam.engine.provider.ProviderPackage;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Providers' schema replies, in memory and on disk. The key is the package's digest and the names of the environment's
 * variables, because a provider declares a required argument optional when a variable can stand in for it.
 */
final class SchemaCache {
    private static final Pattern IRRELEVANT =
            Pattern.compile("_|OLDPWD|PWD|SHLVL|(TF_VAR_|TF_LOG|LOAM_|TERM|XDG_|LC_).*");
    /** These load other code into the provider, so what it then says is only for the scope that set them. */
    private static final Pattern LOADER = Pattern.compile("(LD_|GCONV_|OPENSSL_).*");

    /** Some providers offer other types and arguments when a variable turns a feature on. */
    private static final Pattern SWITCH = Pattern.compile("(?i)[01tf]|true|false|yes|no|on|off");

    private static final int SLOTS_IN_MEMORY = 64;
    private static final int FILES_PER_PACKAGE = 16;
    private static final long SECONDS_TO_WAIT_FOR_ANOTHER_RUN = 15;

    private final Path directory;
    private final Recent<Path, Slot> slots = new Recent<>(SLOTS_IN_MEMORY, _ -> 1);

    SchemaCache(Path directory) {
        this.directory = directory;
    }

    Slot slot(ProviderPackage unpacked, Map<String, String> environment, String scope) {
        SortedSet<String> names = new TreeSet<>();
        environment.forEach((name, value) -> {
            if (!value.isEmpty() && !IRRELEVANT.matcher(name).matches()) {
                names.add(
                        LOADER.matcher(name).matches()
                                ? name + "=" + scope
                                : SWITCH.matcher(value).matches() ? name + "=" + value : name);
            }
        });
        Path file = directory
                .resolve(Fingerprint.of(unpacked.digest()).toString())
                .resolve(Fingerprint.of(String.join("\0", names)).toString());
        return slots.getOrAdd(file, () -> new Slot(file));
    }

    /** The place of one schema. */
    static final class Slot {
        private final Path file;
        private final ReentrantLock fetching = new ReentrantLock();
        private volatile @Nullable PackageSchema schema;

        private Slot(Path file) {
            this.file = file;
        }

        /** Lets one run ask the provider while others wait, though not for ever: that run may be stuck. */
        PackageSchema get(Supplier<ByteString> fetch) throws IOException {
            PackageSchema known = schema;
            if (known != null) {
                return known;
            }
            boolean locked = lock();
            try {
                known = schema;
                if (known == null) {
                    known = load().orElse(null);
                }
                if (known == null) {
                    ByteString reply = fetch.get();
                    known = new PackageSchema(reply);
                    known = store(reply) ? load().orElse(known) : known;
                }
                schema = known;
                return known;
            } finally {
                if (locked) {
                    fetching.unlock();
                }
            }
        }

        private boolean lock() {
            try {
                return fetching.tryLock(SECONDS_TO_WAIT_FOR_ANOTHER_RUN, TimeUnit.SECONDS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                return false;
            }
        }

        /** Mapped, so that only the types in use are read, and none of it takes heap. A last byte-count shows that it is whole. */
        private Optional<PackageSchema> load() {
            try (FileChannel channel = FileChannel.open(file)) {
                java.nio.ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
                int size = mapped.limit() - Integer.BYTES;
                return size > 0 && mapped.getInt(size) == size
                        ? Optional.of(new PackageSchema(UnsafeByteOperations.unsafeWrap(mapped.limit(size))))
                        : Optional.empty();
            } catch (IOException absentOrDamaged) {
                return Optional.empty();
            }
        }

        private boolean store(ByteString reply) {
            Path folder = Objects.requireNonNull(file.getParent());
            try {
                Path partial = Files.createTempFile(Files.createDirectories(folder), "partial", null);
                try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
                    reply.writeTo(out);
                    out.write(java.nio.ByteBuffer.allocate(Integer.BYTES)
                            .putInt(reply.size())
                            .array());
                    out.getFD().sync();
                    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(partial);
                }
                Map<File, Long> ages = new HashMap<>();
                for (File other : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
                    ages.put(other, -other.lastModified());
                }
                ages.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue())
                        .skip(FILES_PER_PACKAGE)
                        .map(Map.Entry::getKey)
                        .forEach(File::delete);
                return true;
            } catch (IOException fullOrReadOnly) {
                return false;
            }
        }
    }
}
