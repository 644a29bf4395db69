import java.io.*;
import java.net.*;
import java.nio.file.*;

/**
 * Runs TLC on the module Random in each of some folders, and leaves its output there in tlc.log.
 * TLC keeps its state in static fields, so each run has a class loader of its own.
 *
 * <p>Arguments: the jar, then the folders.
 */
public class Tlc {
    public static void main(String[] args) throws Exception {
        URL[] jar = {Path.of(args[0]).toUri().toURL()};
        for (int at = 1; at < args.length; at++) {
            Path folder = Path.of(args[at]);
            try (PrintStream log = new PrintStream(folder.resolve("tlc.log").toFile())) {
                System.setOut(log);
                System.setErr(log);
                try {
                    check(new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()), folder);
                } catch (ReflectiveOperationException failure) {
                    failure.printStackTrace();
                }
            }
        }
        Runtime.getRuntime().halt(0);
    }

    static void check(ClassLoader loader, Path folder) throws IOException, ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("util.ToolIO").getMethod("setUserDir", String.class).invoke(null, folder.toString());
        Class<?> type = loader.loadClass("tlc2.TLC");
        Object tlc = type.getConstructor().newInstance();
        // Older versions have the flag, and not the keyword.
        String config = Files.readString(folder.resolve("Random.cfg"));
        String keyword = "CHECK_DEADLOCK FALSE";
        Files.writeString(folder.resolve("Tlc.cfg"), config.replace(keyword, ""));
        String[] flags = {
            "-fp", "0", "-fpmem", "0.01", "-metadir", folder.resolve("states").toString(),
            config.contains(keyword) ? "-deadlock" : "-modelcheck", "-config", "Tlc.cfg", "Random"
        };
        type.getMethod("handleParameters", String[].class).invoke(tlc, (Object) flags);
        type.getMethod("process").invoke(tlc);
    }
}
