apiVersion: v2
name: loam
description: An operator that plans and applies OpenTofu configurations with its own engine
version: 0.1.0
appVersion: 0.1.0
