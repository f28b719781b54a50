import {
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { onSessionChange } from "./session.ts";
import { codeOf, request, type TypedDocument } from "./transport.ts";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 1 && codeOf(error) === "UNAVAILABLE",
      refetchInterval: ({ state }) => (codeOf(state.error) === "UNAVAILABLE" ? 5_000 : false),
    },
    // By default a call made offline is kept and sent later, which no approval may be.
    mutations: { networkMode: "always", gcTime: 0 },
  },
});

onSessionChange(() => queryClient.removeQueries());

/** `live` has a query read again whenever an approval changes. */
type Options = { live?: boolean; enabled?: boolean };

export function useGraph<Result, Variables>(
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  { live = false, enabled = true }: Options = {},
): UseQueryResult<Result> {
  return useQuery({ queryKey: [live, document, variables], queryFn: () => request(document, variables), enabled });
}

export function refreshLive(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: [true] });
}

/** What a page needs of any read. */
export type Loadable<Data> = { data: Data | undefined; error: Error | null; refetch(): unknown };

export type Pages<Row> = Loadable<Row[]> & { hasMore: boolean; isLoadingMore: boolean; loadMore(): void };

type Page<Row> = { page: { nodes: Row[]; pageInfo: { endCursor: string | null; hasNextPage: boolean } } };

export const PAGE_INFO = "pageInfo { endCursor hasNextPage }";

/** A row of a document whose connection has the alias `page`. */
export type RowOf<Document> = Document extends TypedDocument<Page<infer Row>, never> ? Row : never;

/** Reads a document that takes `$after`, and whose connection has the alias `page`. */
export function usePages<Row, Variables extends { after?: string | null }>(
  document: TypedDocument<Page<Row>, Variables>,
  variables: NoInfer<Variables>,
  { live = false }: Options = {},
): Pages<Row> {
  const query = useInfiniteQuery({
    queryKey: [live, document, variables, "pages"],
    queryFn: ({ pageParam }) => request(document, { ...variables, after: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ page: { pageInfo } }) => (pageInfo.hasNextPage ? pageInfo.endCursor : undefined),
  });
  return {
    data: query.data?.pages.flatMap(({ page }) => page.nodes),
    error: query.error,
    refetch: query.refetch,
    hasMore: query.hasNextPage,
    isLoadingMore: query.isFetchingNextPage,
    loadMore: () => void query.fetchNextPage(),
  };
}

/** Everything shown is read again afterwards, even after a failure: somebody else may have got there first. */
export function useChange<Input = void, Result = unknown>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: change, onSettled: () => queryClient.invalidateQueries() });
}
