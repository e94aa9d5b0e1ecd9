apiVersion: v2
name: evenkeel
description: A Kubernetes scheduler that keeps each pod's share of Local traffic even.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [scheduler, load-balancing]
annotations:
  licenses: Apache-2.0
