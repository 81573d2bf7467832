package dev.loam.engine.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTableTest {
    @Test
    void theNameOfAProcessIsNotReadAsItsMemory(@TempDir Path folder) throws IOException {
        Path program = Files.createSymbolicLink(folder.resolve("\rRssAnon:x"), Path.of("/bin/sh"));
        Process process = new ProcessBuilder(program.toString(), "-c", "echo; read line").start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            String pid = Long.toString(process.pid());
            assertThat(Files.readString(Path.of("/proc", pid, "status"))).contains("\rRssAnon:x");
            assertThat(ProcessTable.memory(pid)).isPositive();
        } finally {
            process.destroyForcibly();
        }
    }
}
