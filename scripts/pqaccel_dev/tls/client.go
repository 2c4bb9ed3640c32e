// Asks a TLS 1.3 server for its page over new connections, and prints the answers.
//
// Usage: client ADDRESS CERTIFICATE COUNT [GROUP...], with groups as code points.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"os"
	"strconv"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	config := &tls.Config{
		RootCAs:    x509.NewCertPool(),
		ServerName: "localhost",
		MinVersion: tls.VersionTLS13,
	}
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(os.Args[2])))
	for _, group := range os.Args[4:] {
		code := tls.CurveID(must(strconv.ParseUint(group, 0, 16)))
		config.CurvePreferences = append(config.CurvePreferences, code)
	}
	for range must(strconv.Atoi(os.Args[3])) {
		connection := must(tls.Dial("tcp", os.Args[1], config))
		connection.SetDeadline(time.Now().Add(time.Minute))
		must(io.WriteString(connection, "GET /\r\n"))
		must(io.Copy(os.Stdout, connection))
		connection.Close()
	}
}
