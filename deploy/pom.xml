<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.evenkeel</groupId>
    <artifactId>evenkeel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>evenkeel-deploy</artifactId>
  <description>The chart, image, distribution and examples, and end-to-end tests of what ships.</description>

  <properties>
    <e2e.forks>3</e2e.forks>
    <image.base>eclipse-temurin:25-jre</image.base>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-scheduler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>evenkeel-bench</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
    <!-- Only so that it is built first: tests load its jar as a user would, never from their class path. -->
    <dependency>
      <groupId>dev.evenkeel</groupId>
      <artifactId>spot-limit</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.dajudge.kindcontainer</groupId>
      <artifactId>kindcontainer</artifactId>
      <version>2.0.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/distribution.xml</descriptor>
              </descriptors>
              <finalName>evenkeel-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- These tests mostly wait, so classes run side by side, each fork with a cluster of its own. -->
          <forkCount>${e2e.forks}</forkCount>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <trimStackTrace>false</trimStackTrace>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dimage=NAME writes target/jib-image.tar; with -Dimage.goal=build it pushes NAME instead. Neither needs Docker. -->
    <profile>
      <id>image</id>
      <activation>
        <property>
          <name>image</name>
        </property>
      </activation>
      <properties>
        <image.goal>buildTar</image.goal>
        <jib.disableUpdateChecks>true</jib.disableUpdateChecks>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <version>3.5.2</version>
            <configuration>
              <from>
                <image>${image.base}</image>
              </from>
              <!-- This module has no classes of its own, only dependencies. -->
              <containerizingMode>packaged</containerizingMode>
              <container>
                <mainClass>dev.evenkeel.internal.cli.Main</mainClass>
                <user>65532:65532</user>
                <!-- The launcher's flags for the server commands. -->
                <jvmFlags>
                  <jvmFlag>--enable-native-access=ALL-UNNAMED</jvmFlag>
                  <jvmFlag>--sun-misc-unsafe-memory-access=allow</jvmFlag>
                  <jvmFlag>-XX:MaxRAMPercentage=75</jvmFlag>
                  <jvmFlag>-XX:+UseCompactObjectHeaders</jvmFlag>
                  <jvmFlag>-XX:+UseSerialGC</jvmFlag>
                  <jvmFlag>-XX:TieredStopAtLevel=1</jvmFlag>
                  <jvmFlag>-XX:+ExitOnOutOfMemoryError</jvmFlag>
                </jvmFlags>
                <ports>
                  <port>8080</port>
                </ports>
                <labels>
                  <org.opencontainers.image.title>Evenkeel</org.opencontainers.image.title>
                  <org.opencontainers.image.version>${project.version}</org.opencontainers.image.version>
                  <org.opencontainers.image.licenses>Apache-2.0</org.opencontainers.image.licenses>
                </labels>
              </container>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>${image.goal}</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
