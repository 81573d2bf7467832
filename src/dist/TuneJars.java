import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Changes two of the jars that "mvn package" left, so that the command starts sooner. */
final class TuneJars {
    void main() throws IOException {
        try (FileSystem picocli = open("target/lib", "info.picocli.picocli-[0-9]*.jar")) {
            addStackMaps(picocli.getPath("/picocli"));
        }
        try (FileSystem runner = open("target", "loam-*-runner.jar")) {
            dropClassPath(runner.getPath(JarFile.MANIFEST_NAME));
        }
    }

    /** The AOT cache leaves out classes in the Java 5 format. */
    void addStackMaps(Path folder) throws IOException {
        ClassTransform newer = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(
                        element instanceof ClassFileVersion
                                ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                                : element));
        ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                Files.write(file, format.transformClass(format.parse(file), newer));
            }
        }
    }

    /** bin/loam gives the class path, and Java would look in vain for each jar that the manifest names. */
    void dropClassPath(Path file) throws IOException {
        Manifest manifest = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file)));
        manifest.getMainAttributes().remove(Attributes.Name.CLASS_PATH);
        try (OutputStream out = Files.newOutputStream(file)) {
            manifest.write(out);
        }
    }

    FileSystem open(String folder, String glob) throws IOException {
        try (DirectoryStream<Path> found = Files.newDirectoryStream(Path.of(folder), glob)) {
            return FileSystems.newFileSystem(found.iterator().next());
        }
    }
}
