// The answers that many screens share.
import { useSuspenseQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api } from "./client";
import { FIXED, useList } from "./queries";
import type { Capability, Declarations, Self } from "./types";

export const SelfContext = createContext<Self | null>(null);

/** The signed-in user. */
export const useSelf = () => use(SelfContext) as Self;

export const useFolders = () => useList("/folders");
export const useConnections = () => useList("/connections");
export const useDatasources = () => useList("/datasources");

/** Gives back a connection's name, or "" if the user may not see that connection. */
export function useVisibleName(): (connection: unknown) => string {
  const connections = useConnections().data;
  return (connection) => connections?.find(({ name }) => name === connection)?.name ?? "";
}

/** The names of the folders on which the user has a capability. */
export function useFoldersWith(capability: Capability): string[] {
  return (useFolders().data ?? []).filter((folder) => folder.capabilities.includes(capability)).map(({ name }) => name);
}

export const DECLARATIONS = {
  queryKey: ["/settings"],
  queryFn: () => api("get", "/settings"),
  ...FIXED,
  gcTime: Infinity,
};

/** The settings, sources and types of connection that the server declares. The shell waits for them. */
export const useDeclarations = (): Declarations => useSuspenseQuery(DECLARATIONS).data;
